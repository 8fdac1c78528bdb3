import socket

from fsrank.flows.server import _listen


def test_answers_are_sent_without_waiting_for_an_acknowledgement():
    with (
        _listen(0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
