#!/bin/sh
exec /opt/mr3-run/stand-in/placeholder TimelineServer 9188
