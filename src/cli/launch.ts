#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { codeCacheIn, loadProgram } from './program';

const directory = import.meta.dirname;
await loadProgram(directory, readFileSync(codeCacheIn(directory))).exports.main();
