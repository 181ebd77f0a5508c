"""Runs Ldaptor's LDAP server, with the certificate in the given file, and prints its ports."""

import io
import sys
from pathlib import Path

from ldaptor.inmemory import fromLDIFFile
from ldaptor.interfaces import IConnectedLDAPEntry
from ldaptor.protocols.ldap.ldapclient import LDAPClient
from ldaptor.protocols.ldap.ldapserver import LDAPServer
from ldaptor.protocols.ldap.proxybase import ProxyBase
from twisted.internet import endpoints, protocol, reactor, ssl
from twisted.python.components import registerAdapter

LDIF = """dn: dc=edu
objectClass: dcObject

dn: cn=reader,dc=edu
objectClass: account
userPassword: reading

dn: uid=ada,dc=edu
objectClass: person
uid: ada
cn: Ada Løvelace
mail: Ada@example.edu
entryUUID: 5d1f
userPassword: pässword

dn: uid=ta,dc=edu
objectClass: person
uid: ta
userPassword: pässword

dn: uid=printer,dc=edu
objectClass: device
uid: printer
userPassword: pässword

"""


def serve(root):
    registerAdapter(lambda factory: root, protocol.ServerFactory, IConnectedLDAPEntry)
    tls = ssl.PrivateCertificate.loadPEM(Path(sys.argv[1]).read_bytes()).options()
    directory = protocol.ServerFactory.forProtocol(LDAPServer)
    plain = reactor.listenTCP(0, directory, interface="127.0.0.1").getHost().port

    # Ldaptor has StartTLS only in its proxy.
    class Proxy(ProxyBase):
        def clientConnector(self):
            behind = endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", plain)
            return endpoints.connectProtocol(behind, LDAPClient())

    proxy = protocol.ServerFactory.forProtocol(Proxy)
    proxy.options = tls
    starttls = reactor.listenTCP(0, proxy, interface="127.0.0.1").getHost().port
    ldaps = reactor.listenSSL(0, directory, tls, interface="127.0.0.1").getHost().port
    print(plain, starttls, ldaps, flush=True)


fromLDIFFile(io.BytesIO(LDIF.encode())).addCallback(serve).addErrback(
    lambda why: print(why, flush=True)
)
reactor.run()
