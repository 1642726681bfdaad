"""A self-signed certificate, since a phone's browser lends its camera only to a page that came by HTTPS."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from calibration.writing import write_whole

# Apple asks for RSA of 2048 bits or more, SHA-2, the address as an alternative name, serverAuth, and 825 days at most.
KEY_BITS = 2048
LIFE = timedelta(days=800)
CLOCK_SLACK = timedelta(days=2)  # a phone's clock may be wrong, and the certificate must outlast the evening


def certificate_for(address: str, folder: Path) -> Path:
    """The file that has it and its key. It is kept, so that a phone that has accepted it is seldom asked again."""
    path, now = folder / f"{address}.pem", datetime.now(UTC)
    with suppress(OSError, ValueError):
        content = path.read_bytes()
        kept, key = x509.load_pem_x509_certificate(content), serialization.load_pem_private_key(content, None)
        in_date = kept.not_valid_before_utc < now < kept.not_valid_after_utc - CLOCK_SLACK
        if in_date and kept.public_key() == key.public_key():
            return path
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(path, _new(address, now - CLOCK_SLACK), private=True)
    return path


def _new(address: str, begins: datetime) -> bytes:
    key = rsa.generate_private_key(public_exponent=65537, key_size=KEY_BITS)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"inkref at {address}")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), begins, begins + LIFE)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)  # it vouches for no other
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
