#!/bin/sh
# Builds the metric that a page of the manual shows, with the command that it shows, in the current folder.
set -eu
sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$1" >cover.cc
sed -n '/^g++ /,/^```$/{/^```/!p}' "$1" | sh -eu
