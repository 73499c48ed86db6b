# Did the upgrade regress? Put in your two servers, and run `mr3ctl tpcds study upgrade.yaml --fail-on-regression 5`.
# The first variant is the baseline. In place of a URL, `config: FILE` names a deployment's configuration file.
title: Is the new release slower?
notes: Both servers read the same tables, and took turns.
scale: 100
servers:
  old: {url: "jdbc:hive2://old.example.com:10000"}
  new: {url: "jdbc:hive2://new.example.com:10000"}
run:
  runs: 3
  warmup: 1
  session: true
  timeout: 30m
