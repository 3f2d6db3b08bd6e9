"""Stands in for Amazon's service: checks each request's signature with Amazon's own library, and passes it on.

    amazon.py UPSTREAM_URL REGION KEY SECRET TOKEN

Prints its process id and port, and ends after ten minutes at the latest.
"""
import os
import re
import signal
import sys
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

upstream, region, key, secret, token = sys.argv[1:]
signer = SigV4Auth(Credentials(key, secret), "es", region)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def is_signed(self, body):
        given = re.fullmatch(rf"AWS4-HMAC-SHA256 Credential={key}/\S+, SignedHeaders=(\S+), Signature=(\w+)",
                             self.headers.get("Authorization", ""))
        if not given or self.headers["X-Amz-Security-Token"] != token:
            return False
        target = urlsplit(self.path)
        request = AWSRequest(self.command, f"http://{self.headers['Host']}{target.path}", data=body,
                             params=dict(parse_qsl(target.query, keep_blank_values=True)),
                             headers={name: self.headers[name] for name in given[1].split(";") if name in self.headers})
        request.context["timestamp"] = self.headers["X-Amz-Date"]
        return given[2] == signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request)

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = 403, b'{"message":"The signature does not match."}'
        if self.is_signed(body):
            connection = HTTPConnection(urlsplit(upstream).netloc)
            connection.request(self.command, self.path, body,
                               {name: self.headers[name] for name in ("Content-Type", "Content-Encoding") if name in self.headers})
            response = connection.getresponse()
            status, reply = response.status, response.read()
        self.send_response_only(status)
        self.send_header("Content-Length", len(reply))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = do_POST = do_DELETE = serve


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if os.fork():
    sys.exit()
print(os.getpid(), server.server_port, flush=True)
os.close(1)
signal.alarm(600)
server.serve_forever()
