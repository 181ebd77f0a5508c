"""The certificate authorities that this machine trusts, for tools that bring their own."""

import os
import ssl
from pathlib import Path


def authorities(prefix: Path) -> set[str]:
    """The files of the conda `prefix`, of the system, and of the user's variables."""
    bundles = [str(prefix / "ssl/cacert.pem"), ssl.get_default_verify_paths().cafile]
    bundles += ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"]
    variables = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
    bundles += [os.environ.get(name, "") for name in variables]
    return {bundle for bundle in bundles if bundle and os.access(bundle, os.R_OK)}
