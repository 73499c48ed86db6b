"""What 50 ms added to every request costs `tpcds gen`, on a real S3 server and real HDFS.

Both sides of each ratio go through the same proxy. The servers and the proxy share this machine's cores. Runs with
and without the delay alternate as ABBA, so that a server which speeds up or slows down favours neither."""

import itertools
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from measure import QUICK, Usage, measure, median, print_table
from support.harness.product import MR3CTL, environment
from support.mocks.http_proxy import http_proxy
from support.servers.hdfs import hdfs_cluster
from support.servers.s3 import BUCKET, s3_server
from support.servers.sandbox import shared_sandbox

DELAY = 0.05
ROUNDS = 1 if QUICK else 2
ORDER = [DELAY, 0.0, 0.0, DELAY][: 2 * ROUNDS]
# Many small files, and a few large ones. A quick run is so short that its first and last round trips weigh heavily.
SMALL = ["--scale 0.01 --tables web_returns", "--scale 1 --flat --tables store_sales"]
WORKLOADS = (
    SMALL if QUICK else ["--scale 1 --tables store_sales,catalog_sales", "--scale 10 --flat --tables store_sales"]
)
WARM_UPS = ["--scale 0.001 --tables web_returns"] if QUICK else 2 * SMALL
RUN_NUMBERS = itertools.count()


def generate(location: str, flags: Sequence[str], env: Mapping[str, str]) -> Usage:
    command = [MR3CTL, "tpcds", "gen", "--no-load", "--threads", 2, "--location", location, *flags]
    return measure(command, environment(no_proxy="*", **env))


def kept(near: Sequence[Usage], far: Sequence[Usage]) -> str:
    """The share of throughput by the medians, then the lowest and highest of any two runs."""
    shares = [one.wall / other.wall for one in near for other in far]
    return f"{median(near).wall / median(far).wall:.0%} ({min(shares):.0%}-{max(shares):.0%})"


def compare(store: str, root: str, ports: Sequence[int], url_flag: str, env: Mapping[str, str]) -> list[list[str]]:
    def through_proxy(workload: str, delay: float) -> tuple[Usage, int]:
        with http_proxy(*ports, delay=delay) as proxy:
            flags = [*workload.split(), url_flag, f"http://localhost:{proxy.ports[ports[0]]}"]
            return generate(f"{root}/{next(RUN_NUMBERS)}", flags, env), proxy.requests

    for workload in WARM_UPS:
        through_proxy(workload, 0.0)
    rows = []
    for workload in WORKLOADS:
        runs: dict[float, list[Usage]] = {0.0: [], DELAY: []}
        for delay in ORDER:
            usage, requests = through_proxy(workload, delay)
            runs[delay].append(usage)
        near, far = median(runs[0.0]), median(runs[DELAY])
        times = [f"{wall:.2f}" for wall in (generate("null://", workload.split(), {}).wall, near.wall, far.wall)]
        share = kept(runs[0.0], runs[DELAY])
        rows.append([store, workload, str(requests), *times, share, f"{max(near.megabytes, far.megabytes):.0f}"])
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, s3_server(Path(folder)) as s3:
        rows = compare("S3", f"s3a://{BUCKET}", [s3.port], "--s3-endpoint", s3.env)
    with tempfile.TemporaryDirectory() as folder, shared_sandbox() as box, hdfs_cluster(box, Path(folder)) as hdfs:
        ports = [hdfs.web_ports["a"], hdfs.datanode_port]
        rows += compare("WebHDFS", "hdfs:///data", ports, "--webhdfs-url", hdfs.env)
    header = ["Store", "Data", "Requests", "null:// s", "No delay s", "50 ms s", "Throughput kept", "Peak MB"]
    print_table(f"Writing ORC on two threads, median of {ROUNDS}", header, rows)


if __name__ == "__main__":
    main()
