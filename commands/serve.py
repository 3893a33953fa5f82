"""See how neural networks are optimised. With no command, start the app and open it in a browser."""

import argparse
import errno
import os
import socket
import sys
import threading
import webbrowser
from types import FrameType

from ..errors import InputError, quoted

DEFAULT_PORT = 8501
MAX_MESSAGE_BYTES = 1 << 20


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--host",
        default="localhost",
        metavar="H",
        help="default: localhost; 0.0.0.0 opens the app to the room",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--lessons", metavar="DIR", help="a folder of your own lessons, to add to ours")


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}. Choose one from 1024 to 65535 with --port.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            cause = "already in use" if code == errno.EADDRINUSE else "reserved"
            raise InputError(f"Port {port} is {cause}. Choose another with --port.") from None
        raise InputError(
            f"Cannot listen on {quoted(host)}: it is not an address of this machine. "
            "Give --host 0.0.0.0 for all of them, or leave --host out."
        ) from None


def run(options: argparse.Namespace) -> None:
    if options.lessons:
        from ..server.lessons import load_folder

        load_folder(options.lessons)
    listener = _listen(options.host, options.port)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = "localhost" if options.host in ("0.0.0.0", "::") else options.host
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    print(f"Errorscape is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
    if not options.no_browser:
        # The port is open already, so the browser starts up while the app does.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    from ..server.system import allow_many_connections

    allow_many_connections()

    import uvicorn
    from streamlit import config as streamlit_config

    from ..app import app

    streamlit_config.set_option("server.address", options.host)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # There is no file to finish, and an orderly exit would wait for every compilation under way.
            os._exit(0)

    config = uvicorn.Config(
        app,
        log_level="warning",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
    )
    Server(config).run(sockets=[listener])
