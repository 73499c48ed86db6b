#!/bin/sh
exec /opt/mr3-run/stand-in/placeholder Ranger 6080
