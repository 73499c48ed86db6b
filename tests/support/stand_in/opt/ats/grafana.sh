#!/bin/sh
exec /opt/mr3-run/stand-in/placeholder Grafana 3000
