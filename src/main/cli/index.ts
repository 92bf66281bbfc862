#!/usr/bin/env node
import { Command } from 'commander'

await new Command('sewall')
  .description('Turns an experiment log into ranked causal path models.')
  .parseAsync()
