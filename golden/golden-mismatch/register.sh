#!/bin/sh
set -e
register --token <ud:token>
echo registered
