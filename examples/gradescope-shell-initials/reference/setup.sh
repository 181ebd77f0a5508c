#!/usr/bin/env bash
ln -s /autograder/source/cases.txt /opt/cases.txt
