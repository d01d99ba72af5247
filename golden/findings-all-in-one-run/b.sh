#!/bin/sh
echo <ud:token> <ud:a|base46>
