#!/bin/sh
exec /opt/mr3-run/stand-in/placeholder Solr 6083
