"""Both games played through the page, before a rendered camera, with the mistakes that people make."""
