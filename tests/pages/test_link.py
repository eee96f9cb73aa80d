import pytest

from pages.common.link import reaches_others


@pytest.mark.parametrize("host", ["localhost", "app.localhost", "127.0.0.1", "127.8.0.1", "[::1]", "0.0.0.0"])
def test_an_address_of_this_machine_alone_gets_no_code(host):
    assert not reaches_others(f"http://{host}:8501/prune")


@pytest.mark.parametrize("host", ["192.0.2.7", "[2001:db8::1]", "trees.example.org", "localhost.example.org"])
def test_a_class_server_gets_one(host):
    assert reaches_others(f"http://{host}:8501/")
