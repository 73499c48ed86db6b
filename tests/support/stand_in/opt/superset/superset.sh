#!/bin/sh
exec /opt/mr3-run/stand-in/placeholder Superset 8088
