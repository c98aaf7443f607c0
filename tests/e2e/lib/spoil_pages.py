"""usage: spoil_pages.py HOST OWN_PORT SERVER_PORT

Relays requests to a test's mpiacctd, and spoils each answer in pages in the next of four ways.
"""
import http.client
import http.server
import sys

HOST, OWN_PORT, SERVER_PORT = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
WAYS = [
    lambda pages: pages[:-1],
    lambda pages: pages[1:],
    lambda pages: [pages[1], pages[0]] + pages[2:],
    lambda pages: pages[:-1] + [pages[-1][:-1] + bytes([pages[-1][-1] ^ 1])],
]


def split(body):
    while body:
        rows = body.index(0) + 5
        end = rows + int.from_bytes(body[rows - 4 : rows], "little")
        yield body[:end]
        body = body[end:]


class Relay(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        server = http.client.HTTPConnection(HOST, SERVER_PORT)
        request = self.rfile.read(int(self.headers["Content-Length"]))
        server.request("POST", self.path, request, dict(self.headers))
        answer = server.getresponse()
        body = answer.read()
        if answer.status == 206:
            body = b"".join(WAYS.pop(0)(list(split(body))))
        self.send_response(answer.status)
        self.send_header("Mpiacct-Seal", answer.getheader("Mpiacct-Seal"))
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)


relay = http.server.HTTPServer((HOST, OWN_PORT), Relay)
print("ready", flush=True)
while WAYS:
    relay.handle_request()
