"""How phones reach the table: its addresses, sockets and certificate."""
