#!/bin/bash
sleep $((<ud:minutes> * 60))
echo "${REGION:-<ud:region>}" `id <ud:user>` "CORP\<ud:user>"
