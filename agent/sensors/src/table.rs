//! CSV as people save it: any separator that spreadsheets use, a title above the header, blank rows, and
//! columns in any order or letter case.

use csv::{ReaderBuilder, StringRecord};

const SEPARATORS: [u8; 3] = *b",;\t";
/// How far down the header may lie.
const MAX_TITLE_ROWS: usize = 20;

pub struct Row<const N: usize> {
    /// In the file, from 1.
    pub line: u64,
    /// Trimmed, in the order in which the columns were asked for.
    pub cells: [String; N],
}

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("no row names the columns {0}. Add that header")]
    NoHeader(String),
    #[error("the header has two columns called {0}. Rename one")]
    Doubled(String),
    #[error("line {line} has {found} cells where the header has {expected}. The file may be cut short")]
    Short { line: u64, found: usize, expected: usize },
    #[error("line {line} has more cells than the header. Quote a cell that holds the separator")]
    Long { line: u64 },
    #[error(transparent)]
    Csv(#[from] csv::Error),
}

/// The cells of the named columns, for every row below the header that is not blank.
pub fn rows<const N: usize>(text: &str, columns: [&str; N]) -> Result<Vec<Row<N>>, TableError> {
    for separator in SEPARATORS {
        let mut reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut header = StringRecord::new();
        for _ in 0..=MAX_TITLE_ROWS {
            if !reader.read_record(&mut header)? {
                break;
            }
            if let Some(places) = locate(&header, columns)? {
                return body(reader, text, places, filled(&header));
            }
        }
    }
    Err(TableError::NoHeader(columns.join(",")))
}

fn locate<const N: usize>(
    header: &StringRecord,
    columns: [&str; N],
) -> Result<Option<[usize; N]>, TableError> {
    let mut places = [0; N];
    for (place, column) in places.iter_mut().zip(columns) {
        let mut found = (0..header.len()).filter(|&index| header[index].trim().eq_ignore_ascii_case(column));
        match (found.next(), found.next()) {
            (None, _) => return Ok(None),
            (Some(index), None) => *place = index,
            (Some(_), Some(_)) => return Err(TableError::Doubled(column.to_owned())),
        }
    }
    Ok(Some(places))
}

fn body<const N: usize>(
    mut reader: csv::Reader<&[u8]>,
    text: &str,
    places: [usize; N],
    width: usize,
) -> Result<Vec<Row<N>>, TableError> {
    let needed = places.iter().max().map_or(0, |last| last + 1);
    let mut rows = Vec::new();
    let mut record = StringRecord::new();
    while reader.read_record(&mut record)? {
        let line = record.position().map_or(0, |position| line_of(position, text));
        match filled(&record) {
            0 => {}
            cells if cells > width => return Err(TableError::Long { line }),
            _ if record.len() < needed => {
                return Err(TableError::Short { line, found: record.len(), expected: width });
            }
            _ => rows.push(Row { line, cells: places.map(|place| record[place].trim().to_owned()) }),
        }
    }
    Ok(rows)
}

/// The reader places a record where the one before it ended, ahead of any line ends between them.
fn line_of(position: &csv::Position, text: &str) -> u64 {
    let gap = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
    position.line() + gap.filter(|&&byte| byte == b'\n').count() as u64
}

/// The number of cells up to the last one that holds anything.
fn filled(record: &StringRecord) -> usize {
    (0..record.len()).rfind(|&index| !record[index].trim().is_empty()).map_or(0, |last| last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(u64, [String; 2])>, String> {
        let rows = rows(text, ["a", "b"]).map_err(|error| error.to_string())?;
        Ok(rows.into_iter().map(|row| (row.line, row.cells)).collect())
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        for text in [
            "a,b\n1,2\n3,4",
            "a,b\r\n1,2\r\n3,4\r\n\r\n",
            "My strokes\n\nA;B\n1;2\n;\n3;4\n",
            "b\tnote\ta\n2\tx\t1\n4\t\t3\n",
            " a , b ,\n\"1\", 2,\n3,4,\n",
        ] {
            let cells: Vec<_> = read(text).unwrap().into_iter().map(|(_, cells)| cells).collect();
            assert_eq!(cells, [["1", "2"], ["3", "4"]], "{text:?}");
        }
    }

    #[test]
    fn a_row_knows_its_line() {
        for text in ["a,b\n1,2\n\n3,4\n", "a,b\r\n1,2\r\n\r\n3,4\r\n"] {
            let lines: Vec<_> = read(text).unwrap().into_iter().map(|(line, _)| line).collect();
            assert_eq!(lines, [2, 4], "{text:?}");
        }
    }

    #[test]
    fn a_doubtful_table_is_refused_with_its_cause() {
        for (text, cause) in [
            ("1,2\n", "no row names the columns a,b"),
            ("a,b,A\n1,2,3\n", "two columns called a"),
            ("a,b\n1,2\n3", "line 3 has 1 cells"),
            ("a,b\n1,5,2,5\n", "line 2 has more cells"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text:?}");
        }
    }
}
