#!/bin/sh
exec /opt/mr3-run/stand-in/placeholder MR3-UI 8080
