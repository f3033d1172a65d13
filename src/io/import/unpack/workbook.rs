//! Converts the sheets of an Excel workbook to TSV, so that they are read like any other table.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{create_size_limit_error, create_unpack_error};
use crate::Result;
use crate::io::import::InputFile;
use crate::io::import::table::push_cell;

/// Excel's row and column limits.
const LAST_CELL: (u32, u32) = (1 << 20, 1 << 14);

/// Converts each visible, non-empty sheet, and subtracts its size from `remaining_bytes`. Line
/// numbers equal the sheet's row numbers.
pub fn read_sheets(file: &InputFile, remaining_bytes: &mut usize) -> Result<Vec<InputFile>> {
    let xlsx_error = |error: XlsxError| create_unpack_error(file, error);
    let mut workbook = Xlsx::new(Cursor::new(&file.bytes)).map_err(xlsx_error)?;
    let visible_sheets = workbook.sheets_metadata().iter().filter(|sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    });
    let mut sheets = Vec::new();
    for name in visible_sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(xlsx_error)?;
        let mut text = String::new();
        let mut last = (0, 0);
        while let Some(cell) = cells.next_cell().map_err(xlsx_error)? {
            let value = format_cell(cell.get_value());
            let (row, column) = cell.get_position();
            if value.is_empty() {
                continue;
            } else if (row, column) < last || row > LAST_CELL.0 || column > LAST_CELL.1 {
                return Err(create_unpack_error(file, "its cells are out of order"));
            }
            text.extend((last.0..row).map(|_| '\n'));
            text.extend((if row > last.0 { 0 } else { last.1 }..column).map(|_| '\t'));
            push_cell(&mut text, &value);
            last = (row, column);
            if text.len() > *remaining_bytes {
                return Err(create_size_limit_error(file));
            }
        }
        *remaining_bytes -= text.len();
        if !text.trim().is_empty() {
            sheets.push(InputFile { name: format!("{}, {name}", file.name), bytes: text.into() });
        }
    }
    Ok(sheets)
}

fn format_cell(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(date) if date.is_datetime() && (0.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let time = format!(" {hour:02}:{minute:02}:{second:02}");
            format!("{year}-{month:02}-{day:02}{}", time.trim_end_matches(" 00:00:00"))
        }
        _ => Data::from(value.clone()).to_string(),
    }
}
