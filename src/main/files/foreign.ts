/** Files that Sewall does not read, known by their first bytes, so that a refusal can name them. */

import { InputError } from '#shared/errors.ts'

const AS_TABLE = 'Save the table as CSV or Parquet.'
const UNPACK = 'Unpack it, or pack it with gzip or zip.'

/** Each starts with these bytes, where a question mark is any byte. */
const FORMATS: [starts: string[], what: string, cure: string][] = [
  [
    ['\xd0\xcf\x11\xe0'],
    'an old Excel workbook (.xls) or one with a password',
    'Save it as .xlsx without a password.',
  ],
  [
    ['$FL2', '$FL3'],
    'an SPSS data file (.sav)',
    'In SPSS, save it as CSV or Excel, with value labels in place of values.',
  ],
  [
    ['<stata_dta>', '?\x01\x01\0', '?\x02\x01\0'],
    'a Stata data file (.dta)',
    'In Stata, write it with "export delimited".',
  ],
  [
    ['????????????\xc2\xea\x81\x60', 'HEADER RECORD*******LIB'],
    'a SAS data file',
    'In SAS, write it as CSV with PROC EXPORT.',
  ],
  [['X\n\0\0\0', 'RDX2\n', 'RDX3\n'], 'an R data file (.rds or .RData)', 'In R, write it with write.csv().'],
  [['ARROW1', 'FEA1'], 'an Arrow or Feather file', AS_TABLE],
  [['\x89HDF'], 'an HDF5 or NetCDF file', AS_TABLE],
  [['MATLAB 5.0', 'MATLAB 7.3'], 'a MATLAB file (.mat)', 'In MATLAB, write it with writetable().'],
  [['\x93NUMPY'], 'a NumPy array (.npy)', AS_TABLE],
  [['\x80\x04\x95', '\x80\x05\x95'], 'a Python pickle', AS_TABLE],
  [['SQLite format 3\0'], 'an SQLite database', AS_TABLE],
  [['TDSm'], 'a LabVIEW TDMS file', 'Save it as .lvm or CSV.'],
  [['%PDF-'], 'a PDF document', 'Copy its table into a spreadsheet.'],
  [['<?xml', '\xef\xbb\xbf<?xml'], 'an XML document', 'Save the table as CSV or .xlsx.'],
  [
    ['<html', '<HTML', '<!DOCTYPE html', '<!doctype html', '<table'],
    'a web page (HTML)',
    'Copy its table, and paste it.',
  ],
  [['BZh?1AY'], 'packed with bzip2', UNPACK],
  [['\xfd7zXZ\0'], 'packed with xz', UNPACK],
  [['\x28\xb5\x2f\xfd'], 'packed with zstd', UNPACK],
  [['7z\xbc\xaf'], 'a 7-Zip archive', UNPACK],
  [['Rar!\x1a'], 'a RAR archive', UNPACK],
  [
    [`${'?'.repeat(257)}ustar\0`, `${'?'.repeat(257)}ustar  \0`],
    'a tar archive',
    'Unpack it, or pack its logs with zip.',
  ],
]

export function refuseForeign(start: Buffer): void {
  const fits = (bytes: string): boolean =>
    [...bytes].every((byte, at) => byte === '?' || byte.charCodeAt(0) === start[at])
  const [, what, cure] = FORMATS.find(([starts]) => starts.some(fits)) ?? []
  if (what) throw new InputError(`It is ${what}, which Sewall does not read. ${cure}`)
}
