# Which file format, and are partitions worth it? Run it with `mr3ctl tpcds study formats.yaml`.
title: Which format and layout?
scale: 1
data:
  orc: {format: orc, flat: true}
  parquet: {format: parquet, flat: true}
  orc-partitioned: {format: orc}
  parquet-partitioned: {format: parquet}
run:
  queries: [3, 7, 19, 42, 52, 55, 96, 98]
  runs: 3
  warmup: 1
  session: true
