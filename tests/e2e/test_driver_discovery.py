"""Finding a server through a scripted ZooKeeper."""

from support.harness.odbc import query, refusal
from support.harness.product import free_port
from support.mocks.hive import Answer, MockHive
from support.mocks.zookeeper import GET_DATA, mock_zookeeper


def ensemble(*ports):
    return f"jdbc:hive2://{','.join(f'127.0.0.1:{port}' for port in ports)}/;serviceDiscoveryMode=zooKeeper"


def test_members_and_entries_that_are_of_no_use_are_passed_over():
    with MockHive(lambda sql: Answer([("n", "int")], [(7,)]), "http") as mock:
        published = ["thrift.bind.host=127.0.0.1", "transport.mode=http", f"thrift.http.port={mock.port}"]
        entries = [None, "", "not an address", f"127.0.0.1:{free_port()}"]
        entries.append(";".join(f"hive.server2.{setting}" for setting in published))
        with mock_zookeeper({f"/hiveserver2/{n}": entry for n, entry in enumerate(entries)}) as port:
            assert query(ensemble(free_port(), port), "q") == [(7,)]


def test_a_wrong_password_is_tried_on_one_server_only():
    with MockHive(password="right") as mock:
        with mock_zookeeper({f"/kyuubi/{n}": f"127.0.0.1:{mock.port}" for n in range(3)}) as port:
            assert refusal(ensemble(port), ZKNamespace="kyuubi", PWD="wrong")[0] == "28000"
    assert len(mock.logins) == 1


def test_each_failure_names_its_cause():
    assert "no ZooKeeper server answers" in refusal(ensemble(free_port()))[1]
    with mock_zookeeper({}) as port:
        assert "check zooKeeperNamespace" in refusal(ensemble(port))[1]
    with mock_zookeeper({"/hiveserver2/a": "unread"}, dies_at=GET_DATA) as port:
        assert "cannot read /hiveserver2 in ZooKeeper" in refusal(ensemble(port))[1]
