#!/bin/sh
exec prometheus --config.file=/opt/mr3-run/ats/conf/prometheus.yml --storage.tsdb.path=/opt/mr3-run/ats/prometheus/data
