"""A mock of kubectl and its cluster, for faults and quick tests. tests/long/test_kubernetes.py has real ones.

The objects are in cluster.json in the working folder. $MOCK_FAULT is a verb, a blank and a shell command, which takes
this program's place once that verb has done half its work. A container's log is the file POD.CONTAINER.log, or
POD.CONTAINER.previous.
"""

import fcntl
import json
import os
import sys

OUTSIDE = ("Namespace", "ClusterRole", "ClusterRoleBinding", "PersistentVolume")
VIEW = {"contexts": [{"name": "mock"}], "clusters": [{"cluster": {"server": "https://mock.invalid"}}]}


def by_name(objects):
    return {f"{item['kind'].lower()}/{item['metadata']['name']}": item for item in objects}


def read_input():
    import yaml  # only here, since it doubles the time to start

    return by_name(yaml.load_all(sys.stdin, yaml.CSafeLoader))


def get(live, names):
    items = [live[name] for name in names if name in live]
    if "/" not in names[0]:
        items = [item for item in live.values() if item["kind"] not in OUTSIDE]
        items = [item for item in items if (item["kind"] == "Event") == (names[0] == "events")]
    print(json.dumps({"kind": "List", "items": items}) if items else "", end="")


def act(live, verb, words, objects):
    """Returns the exit status."""
    if verb == "config":
        print(json.dumps(VIEW))
    elif verb == "get":
        get(live, words)
    elif verb in ("logs", "rollout", "port-forward"):
        pass
    elif verb == "apply":
        for name, item in objects.items():
            live.setdefault(name, {}).update(item)
    elif verb == "delete":
        for name in objects:
            if "finalizers" in live.get(name, {}).get("metadata", {}):
                live[name]["metadata"]["deletionTimestamp"] = "2027-01-01T00:00:00Z"
            else:
                live.pop(name, None)
    elif changed := [name for name, item in objects.items() if not item.items() <= live[name].items()]:
        print("".join(f"diff {name}\n" for name in changed), end="")
        return 1
    return 0


def forward(ports):
    """Relays to the loopback port $MOCK_SERVICE_PORT. Like kubectl, it ends when it finds its Pod gone."""
    import socket
    import threading

    def relay(source, sink):
        while data := source.recv(1 << 16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)

    local, remote = ports.split(":")
    listener = socket.create_server(("127.0.0.1", int(local or 0)))
    print(f"Forwarding from 127.0.0.1:{listener.getsockname()[1]} -> {remote}", flush=True)
    while True:
        client = listener.accept()[0]
        if os.path.exists("pod-replaced"):
            os.remove("pod-replaced")
            os._exit(1)
        if "MOCK_SERVICE_PORT" not in os.environ:
            print(f"an error occurred forwarding {local} -> {remote}: connection refused", file=sys.stderr, flush=True)
            os._exit(1)
        server = socket.create_connection(("127.0.0.1", int(os.environ["MOCK_SERVICE_PORT"])))
        for ends in (client, server), (server, client):
            threading.Thread(target=relay, args=ends, daemon=True).start()


def show_log(pod, *flags):
    given = dict(flag.partition("=")[::2] for flag in flags)
    path = f"{pod}.{given['--container']}.{'previous' if '--previous' in given else 'log'}"
    lines = "+1" if given["--tail"] == "-1" else given["--tail"]
    os.execvp("tail", ["tail", "-n", lines, *["-f"] * ("--follow" in given), path])


def main():
    verb, *arguments = sys.argv[1:]
    if "--dry-run=server" in arguments:
        verb = "rehearse"
    objects = read_input() if "--filename=-" in arguments and verb != "rehearse" else {}
    faulty_verb, _, fault = os.environ.get("MOCK_FAULT", "").partition(" ")
    if verb == faulty_verb:
        objects = dict(list(objects.items())[: len(objects) // 2])
    with open("calls", "a") as calls, open("cluster.json", "r+") as store:
        fcntl.flock(store, fcntl.LOCK_EX)
        print(*sys.argv[1:], file=calls)
        live = json.load(store)
        silenced = verb == faulty_verb and verb not in ("apply", "delete")
        status = 0 if silenced else act(live, verb, [word for word in arguments if word[0] != "-"], objects)
        if verb in ("apply", "delete"):
            store.truncate(store.seek(0))
            store.write(json.dumps(live))
    if verb == faulty_verb:
        os.execv("/bin/sh", ["sh", "-c", fault])
    if verb == "port-forward":
        forward(arguments[2])
    if verb == "logs":
        show_log(*arguments)
    sys.exit(status)


if __name__ == "__main__":
    main()
