# Which engine, on which kind of table? For the sandbox, first run `mr3ctl local up --with spark,trino --open-metastore`.
# A Hive without Iceberg's handler is left out for those tables.
title: Which format, on which engine?
scale: 0.1
data:
  orc: {format: orc, flat: true}
  iceberg: {format: parquet, table-format: iceberg, flat: true}
servers:
  hive: {engine: hive}
  spark: {engine: spark}
  trino: {engine: trino}
run:
  queries: [3, 7, 19, 42, 52, 55, 98]
  runs: 3
  warmup: 1
  session: true
until-decided: 2m
