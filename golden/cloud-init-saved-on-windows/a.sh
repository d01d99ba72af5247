#!/bin/sh
echo bom
