"""The wrapper behind `make check-sanitizers` and `make check-threads` notices a report that an exit status hides."""

import subprocess

import pytest
from support.harness.product import ROOT

PROGRAM = """
#include <pthread.h>
#include <stdlib.h>
volatile int number = 2147483647;
void *reset(void *unused) { number = 0; return unused; }
int main(void) { pthread_t thread; %s; return 1; }
"""
CASES = {
    "clean": ("address,undefined", "reset(0)", None),
    "leak": ("address,undefined", "for (int i = 0; i < 9; i++) malloc(9)", "leaked"),
    "overflow": ("address,undefined", "number++", "AddressSanitizer: ABRT"),
    "race": ("thread", "pthread_create(&thread, 0, reset, 0); reset(0); pthread_join(thread, 0)", "data race"),
}


@pytest.mark.parametrize(("sanitizers", "statement", "report"), CASES.values(), ids=CASES)
def test_a_report_fails_the_run(tmp_path, sanitizers, statement, report):
    build = ["cc", "-w", f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", "-xc", "-", "-o", tmp_path / "faulty"]
    subprocess.run(build, input=PROGRAM % statement, text=True, check=True)
    expects_failure = ["sh", "-c", "unset LD_PRELOAD LSAN_OPTIONS; ! ./faulty"]
    done = subprocess.run([ROOT / "scripts/sanitized", sanitizers, "reports", *expects_failure], cwd=tmp_path)
    assert done.returncode == (1 if report else 0)
    assert not report or report in "".join(path.read_text() for path in tmp_path.glob("reports/*"))
