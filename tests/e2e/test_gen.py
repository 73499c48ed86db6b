"""The files of `tpcds gen` and `tpcds verify`, with no server."""

import csv
import hashlib
import json
import shutil

import pytest
from support.harness.faults import at_once
from support.harness.generating import GEN, SMALL, TEXT, TINY, data_files, digests, gen, verify
from support.harness.locales import in_locale
from support.harness.product import FIXTURES, mr3ctl

with (FIXTURES / "tpcds" / "hashes.tsv").open() as listing:
    SCALE_1 = {r["table"]: r for r in csv.DictReader(listing, delimiter="\t") if (r["scale"], r["parts"]) == ("1", "1")}


def text_rows(folder):
    """Sorted lines, with any partition's value put back in front."""
    rows = []
    for path in data_files(folder):
        _, partitioned, value = path.parent.name.partition("=")
        key = (value.replace("__HIVE_DEFAULT_PARTITION__", "") + "|").encode() if partitioned else b""
        rows += [key + line for line in path.read_bytes().splitlines()]
    return sorted(rows)


def test_flat_text_is_dsdgens(tmp_path):
    result = json.loads(gen(tmp_path, "--scale", 1, "--flat", *TEXT, "--json").stdout)
    assert result["database"] == "tpcds_flat_textfile_1"
    assert len(SCALE_1) == 24
    for table, expected in SCALE_1.items():
        sha256 = hashlib.sha256()
        for path in data_files(tmp_path / table):
            sha256.update(path.read_bytes())
        assert sha256.hexdigest() == expected["sha256"], table
        assert result["tables"][table]["rows"] == int(expected["rows"])
    assert result["files"] <= 24 + 5
    shutil.rmtree(tmp_path)


def test_partitions_hold_the_flat_rows_in_one_file_each(tmp_path):
    dated = [table for table in SCALE_1 if table.endswith(("_sales", "_returns"))]
    flags = ("--scale", "0.02", *TEXT, "--tables", ",".join(dated))
    gen(tmp_path / "flat", *flags, "--flat")
    gen(tmp_path / "dated", *flags, "--threads", 5)
    for table in dated:
        assert text_rows(tmp_path / "dated" / table) == text_rows(tmp_path / "flat" / table)
        assert len(data_files(tmp_path / "dated" / table)) == len(list((tmp_path / "dated" / table).iterdir()))
    assert (tmp_path / "dated/store_sales/ss_sold_date_sk=__HIVE_DEFAULT_PARTITION__").is_dir()


@pytest.mark.parametrize("format_", ["orc", "parquet"])
def test_bytes_do_not_depend_on_threads_or_cpu(tmp_path, format_):
    gen(tmp_path / "a", *SMALL, "--format", format_, "--threads", 1, env={"MR3CTL_CPU": "portable"})
    gen(tmp_path / "b", *SMALL, "--format", format_, "--threads", 7)
    assert digests(tmp_path / "a") == digests(tmp_path / "b") != {}
    verify(tmp_path / "a")


@pytest.mark.parametrize(("shards", "layout"), [(2, ()), (7, ()), (3, ("--flat",)), (20, ("--flat",))])
def test_shards_hold_the_rows_of_one_run(tmp_path, shards, layout):
    flags = (*SMALL, *TEXT, *layout)
    whole = json.loads(gen(tmp_path / "one", *flags, "--json").stdout)
    sizes = []
    for shard in reversed(range(shards)):
        if shard == 0:
            for command in ("verify", "load"):
                refusal = mr3ctl("tpcds", command, "--location", tmp_path / "many", status=1)
                assert f"not finished: 0/{shards}." in refusal.stderr
        sizes.append(
            json.loads(gen(tmp_path / "many", *flags, "--shard", f"{shard}/{shards}", "--json").stdout)["bytes"]
        )
    verify(tmp_path / "many")
    assert text_rows(tmp_path / "many") == text_rows(tmp_path / "one")
    assert len(data_files(tmp_path / "many")) < whole["files"] + shards
    assert max(sizes) < 1.3 * whole["bytes"] / shards


def test_another_number_of_shards_finishes_the_job(tmp_path):
    flags = (*SMALL, *TEXT, "--flat")
    gen(tmp_path / "one", *flags)
    gen(tmp_path / "mixed", *flags, "--shard", "1/5")
    for segment in (tmp_path / "mixed/_mr3ctl").glob("files-*"):
        segment.write_bytes(segment.read_bytes()[:-1])
    gen(tmp_path / "mixed", *flags, "--shard", "3/5")
    for shard in range(2):
        gen(tmp_path / "mixed", *flags, "--shard", f"{shard}/2")
    verify(tmp_path / "mixed")
    assert text_rows(tmp_path / "mixed") == text_rows(tmp_path / "one")


def test_a_rerun_writes_only_what_is_missing(tmp_path):
    gen(tmp_path, *SMALL, "--compression", "lz4")
    before, files = digests(tmp_path), data_files(tmp_path)
    files[5].unlink()
    files[-1].write_bytes(b"cut short")
    assert files[5].parent.name in verify(tmp_path, status=1).stderr
    assert json.loads(gen(tmp_path, *SMALL, "--json").stdout)["files"] == 2
    assert digests(tmp_path) == before
    assert "Nothing is left" in gen(tmp_path, *SMALL).stdout


def test_verify_finds_one_changed_bit(tmp_path):
    gen(tmp_path, *TINY)
    for path in (data_files(tmp_path)[0], next(tmp_path.glob("_mr3ctl/*.stats"))):
        good = path.read_bytes()
        path.write_bytes(good[:99] + bytes([good[99] ^ 1]) + good[100:])
        assert path.name in verify(tmp_path, status=1).stderr
        path.write_bytes(good)
    assert json.loads(verify(tmp_path, "--json").stdout)["tables"].keys() == {"item", "reason"}
    verify(tmp_path, "--tables", "store", status=1)
    verify(tmp_path, "--scale", 2, status=2)
    verify(tmp_path / "nothing", status=1)


def test_shards_may_start_together(tmp_path):
    runs = at_once(*([*GEN, *SMALL, "--location", tmp_path, "--shard", f"{shard}/12"] for shard in range(12)))
    assert [run.returncode for run in runs] == [0] * 12
    verify(tmp_path)


def test_foreign_files_are_refused_and_never_lost(tmp_path):
    (tmp_path / "reason").mkdir()
    (tmp_path / "reason/mine.csv").write_text("precious")
    (tmp_path / "reason/mine.csv").chmod(0o600)
    (tmp_path / "reason/_SUCCESS").touch()
    assert "reason/mine.csv" in gen(tmp_path, *TINY, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["reason"]
    gen(tmp_path, *TINY, "--force")
    [moved] = tmp_path.glob("_set_aside/*/reason/mine.csv")
    assert (moved.read_text(), moved.stat().st_mode & 0o777) == ("precious", 0o600)
    assert (tmp_path / "reason/_SUCCESS").exists()
    verify(tmp_path)
    shutil.copy(data_files(tmp_path)[0], tmp_path / "item/copy.orc")
    assert "item/copy.orc" in verify(tmp_path, status=1).stderr


def test_another_data_set_is_replaced_only_by_force(tmp_path):
    gen(tmp_path, *SMALL)
    before = digests(tmp_path)
    for other in (("--scale", "0.02"), ("--flat",), ("--format", "parquet"), ("--compression", "zlib")):
        assert "--force" in gen(tmp_path, *SMALL, *other, status=2).stderr
    assert digests(tmp_path) == before
    replace = (*SMALL, *TEXT, "--force")
    (tmp_path / "item/mine.csv").write_text("precious")
    (tmp_path / "store").mkdir()
    (tmp_path / "store/mine.csv").write_text("not in the way")
    plan = json.loads(gen(tmp_path, *replace, "--dry-run", "--json").stdout)["removals"]
    deleted = [("delete", name) for name in [*sorted(SMALL[-1].split(",")), "_mr3ctl"]]
    assert [(removal["action"], removal["name"]) for removal in plan] == [("move aside", "item/mine.csv"), *deleted]
    assert plan[1]["detail"].startswith(f"{len(data_files(tmp_path / 'catalog_sales'))} files")
    lines = [f"{removal['action']} {removal['name']}: {removal['detail']}" for removal in plan]
    printed = gen(tmp_path, *replace, "--dry-run").stdout
    assert all(line in printed for line in lines)
    assert before.items() < digests(tmp_path).items()

    stderr = gen(tmp_path, *replace, "--quiet").stderr
    assert all(line in stderr for line in lines)
    assert not list(tmp_path.rglob("*.orc")) and (tmp_path / "store/mine.csv").exists()
    verify(tmp_path)


@pytest.mark.parametrize("flags", [(), ("--dry-run",), ("--shard", "0/2")], ids=["whole", "dry-run", "shard"])
def test_force_removes_no_table_outside_tables(tmp_path, flags):
    gen(tmp_path, *TINY)
    before = digests(tmp_path)
    one_table = ("--scale", "0.01", "--tables", "reason", "--compression", "zlib", "--force")
    assert "--tables does not name: item\n" in gen(tmp_path, *one_table, *flags, status=2).stderr
    assert digests(tmp_path) == before
    verify(tmp_path)


@pytest.mark.parametrize("flags", [(), ("--dry-run",)], ids=["whole", "dry-run"])
def test_an_unsupported_warehouse_is_traced_to_its_source(tmp_path, flags):
    (tmp_path / "mr3ctl.yaml").write_text("basics: {warehouseDir: 'gs://bucket/warehouse'}")
    stderr = mr3ctl(*GEN, *flags, cwd=tmp_path, status=2).stderr
    assert all(part in stderr for part in ("gs://", "basics.warehouseDir in", "mr3ctl.yaml", "--location"))


def test_a_newer_manifest_is_refused(tmp_path):
    gen(tmp_path, *TINY)
    (tmp_path / "_mr3ctl/dataset.json").write_text('{"version": 99}')
    assert "newer mr3ctl" in gen(tmp_path, *TINY, "--force", status=2).stderr
    verify(tmp_path, status=2)


@pytest.mark.parametrize("text", ["", '{"version": 1}', "[" * 60000, " " * 70000], ids=len)
def test_damaged_parameters_are_named(tmp_path, text):
    (tmp_path / "_mr3ctl").mkdir()
    (tmp_path / "_mr3ctl/dataset.json").write_text(text)
    assert "dataset.json" in gen(tmp_path, *TINY, status=1).stderr
    assert data_files(tmp_path) == []


def test_the_segments_of_two_data_sets_never_pass_for_one(tmp_path):
    gen(tmp_path / "a", *TINY)
    gen(tmp_path / "b", *TINY, "--compression", "zlib")
    for segment in tmp_path.glob("b/_mr3ctl/files-*"):
        shutil.copy(segment, tmp_path / "a/_mr3ctl")
    assert "two different runs" in verify(tmp_path / "a", status=1).stderr


def test_a_file_that_repeats_rows_fails_the_check_and_is_removed(tmp_path):
    gen(tmp_path / "whole", *TINY, *TEXT)
    gen(tmp_path / "cut", *TINY, *TEXT, "--shard", "0/2")
    before = digests(tmp_path / "whole")
    shutil.copy(data_files(tmp_path / "cut")[0], tmp_path / "whole/item")
    assert "repeat the rows" in verify(tmp_path / "whole", status=1).stderr
    gen(tmp_path / "whole", *TINY, *TEXT)
    assert digests(tmp_path / "whole") == before


def test_neither_the_locale_nor_the_folders_name_matters(tmp_path):
    gen(tmp_path / "plain", *TINY)
    for env in ({"LC_ALL": "C"}, in_locale("de_DE"), in_locale("tr_TR")):
        folder = tmp_path / f"données {env['LC_ALL']} 100%"
        flags = ("--scale", "0.01", "--tables", "ITEM, Reason", "--format", "ORC", "--json")
        result = json.loads(gen(f"FILE://{folder}", *flags, env=env).stdout)
        assert (result["database"], result["location"]) == ("tpcds_bin_partitioned_orc_0_01", f"file://{folder}")
        assert digests(folder) == digests(tmp_path / "plain")


def test_too_small_a_disk_is_refused_at_once(tmp_path):
    assert "disk space" in gen(tmp_path / "data", "--scale", 100000, *TEXT, status=1).stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("format_", ["textfile", "orc", "parquet"])
def test_a_dry_run_estimates_well_and_writes_nothing(tmp_path, format_):
    flags = ("tpcds", "gen", "--scale", 1, "--format", format_, "--tables", "web_sales,customer,inventory", "--json")
    plan = json.loads(mr3ctl(*flags, "--dry-run", "--location", tmp_path / "data").stdout)
    assert not (tmp_path / "data").exists()
    real = json.loads(mr3ctl(*flags, "--location", "null://").stdout)
    for key in ("files", "rows", "bytes"):
        assert plan[key] == pytest.approx(real[key], rel=0.2)


def test_defaults_follow_the_environment_and_the_hive_version():
    def plan(*flags, **env):
        result = json.loads(mr3ctl("tpcds", "gen", "--dry-run", "--json", *flags, env=env).stdout)
        return result["database"], result["compression"]

    assert plan("--scale", 0.01) == ("tpcds_bin_partitioned_orc_0_01", "zstd")
    assert plan("--hivesrc3", HIVE_DS_SCALE_FACTOR=10) == ("tpcds_bin_partitioned_orc_10", "zlib")
    assert plan("--hivesrc3", "--flat", HIVE_DS_FORMAT="Parquet") == ("tpcds_flat_parquet_1", "snappy")


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (("--scale", "1.5"), "--scale"),
        (("--shard", "4/4"), "--shard"),
        (("--tables", "store_sale"), "store_sales"),
        (("--database", "a`b"), "--database"),
        ((*TEXT, "--compression", "zstd"), "--compression"),
        (("--format", "rcfile"), "--no-load"),
        (("--metastore", "host:9083"), "--metastore"),
        (("--metastore", "thrift://a,b"), "--metastore"),
        (("--metastore", ","), "--metastore"),
        (("--location", "-"), "./-"),
    ],
)
def test_bad_flags_are_named(tmp_path, flags, named):
    assert named in gen(tmp_path, *flags, status=2).stderr
