"""Writes the files in this folder: python write_fixtures.py, with pandas, pyarrow, openpyxl and XlsxWriter.

Every file named orders holds the rows of orders.csv. They were last written with
pandas 3.0.6, pyarrow 25.0.0, openpyxl 3.1.5 and XlsxWriter 3.2.9.
"""

import datetime as dt
import decimal
import json
import pathlib
import random
import shutil
import uuid

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

HERE = pathlib.Path(__file__).parent
ROWS = 36


def orders():
    draw = random.Random(0)
    start = dt.datetime(2024, 1, 1)
    return pd.DataFrame(
        {
            "id": range(1001, 1001 + ROWS),
            "seats": [None if row % 7 == 0 else draw.randint(1, 9) for row in range(ROWS)],
            "price": [round(draw.uniform(1, 2000), 2) for _ in range(ROWS)],
            "zip": [draw.choice(["00501", "07030", "15701"]) for _ in range(ROWS)],
            "town": [draw.choice(["A Coruña", "Lugo", "Vigo", None]) for _ in range(ROWS)],
            "paid": [draw.random() < 0.6 for _ in range(ROWS)],
            "due": [start + dt.timedelta(days=draw.randint(0, 365)) for _ in range(ROWS)],
            "placed": [start + dt.timedelta(seconds=draw.randint(0, 10**7)) for _ in range(ROWS)],
            "year": [2023] * 12 + [2024] * 24,
            "shop": ["a/b"] * 6 + ["c d"] * 6 + ["a/b"] * 12 + ["c d"] * 12,
        }
    )


def write_parquet(frame):
    frame.to_parquet(HERE / "orders-snappy.parquet")
    frame.set_axis([row * row for row in range(ROWS)]).to_parquet(HERE / "orders-index.parquet")
    plain = pa.Table.from_pandas(frame).replace_schema_metadata()
    exact = plain
    for name, kind in [("seats", pa.int8()), ("price", pa.decimal128(9, 2)), ("due", pa.date32())]:
        exact = exact.set_column(exact.schema.get_field_index(name), name, exact[name].cast(kind))
    small = dict(store_schema=False, write_statistics=False)
    pq.write_table(
        exact, HERE / "orders-zstd.parquet", compression="zstd", row_group_size=20,
        data_page_version="2.0", max_rows_per_page=7, write_page_checksum=True, **small,
    )
    pq.write_table(
        exact, HERE / "orders-gzip.parquet", compression="gzip", use_dictionary=False,
        use_deprecated_int96_timestamps=True, store_decimal_as_integer=True, **small,
    )
    pq.write_table(
        plain, HERE / "orders-lz4.parquet", compression="lz4", use_dictionary=False,
        column_encoding={"id": "DELTA_BINARY_PACKED", "town": "DELTA_BYTE_ARRAY", "price": "BYTE_STREAM_SPLIT"},
        **small,
    )
    pq.write_table(plain.slice(0, 3), HERE / "brotli.parquet", compression="brotli", **small)
    pq.write_table(plain.slice(0, 0), HERE / "no-rows.parquet", **small)
    shutil.rmtree(HERE / "orders-parts", ignore_errors=True)
    pq.write_to_dataset(
        plain, HERE / "orders-parts", partition_cols=["year", "shop"],
        basename_template="part-{i}.parquet",
    )


def write_types():
    moment = dt.datetime(2024, 2, 29, 23, 59, 58, 123456)
    columns = {
        "tags": pa.array([["a", "b"], None]),
        "place": pa.array([{"x": 1, "y": {"z": 2, "w": 3}}, None]),
        "raw": pa.array([b"\xff\x00", None]),
        "u32": pa.array([2**32 - 1, None], pa.uint32()),
        "u64": pa.array([2**64 - 1, 1], pa.uint64()),
        "f16": pa.array(np.array([-1.5, 2**-24], np.float16)),
        "f32": pa.array([0.1, float("nan")], pa.float32()),
        "wide": pa.array([decimal.Decimal("-12345678901234567890.0123456789"), None], pa.decimal128(30, 10)),
        "day": pa.array([dt.date(1969, 12, 31), None]),
        "clock": pa.array([dt.time(9, 30, 0, 250000), None], pa.time32("ms")),
        "nanos": pa.array([-1, None], pa.timestamp("ns")),
        "madrid": pa.array([moment, None], pa.timestamp("us", "Europe/Madrid")),
        "uuid": pa.array([uuid.UUID(int=2**127 + 10).bytes, None], pa.uuid()),
        "nothing": pa.array([None, None]),
        "digits": pa.array(["15701", "27001"]),
        "country": pa.array(["NA", "ES"]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), HERE / "types.parquet", store_schema=False, write_statistics=False)


def write_pandas_types():
    """What pandas keeps only in the footer's notes, beside pandas' own text for it."""
    days = pd.to_datetime(["1969-12-31 23:59:58", "2024-02-15 10:11:12", "2024-11-03 04:05:06", None])
    frame = pd.DataFrame({"x": [0.5, 1.25, 2.5, 4.75]})
    for frequency in ["Y", "Q-MAR", "M", "W", "W-WED", "D", "h", "s"]:
        frame[frequency] = days.to_period(frequency)
    frame.index = pd.RangeIndex(1010, 1000, -3, name="order")
    frame.assign(order=frame.index).to_csv(HERE / "periods.csv", index=False)
    frame.to_parquet(HERE / "periods.parquet", write_statistics=False)
    waits = pd.to_timedelta([90, -1.5, 86400.25, None], unit="s")
    mixed = {
        "x": [0.5, 1.25, 2.5, 4.0],
        "nanos": waits.as_unit("ns"),
        "millis": waits.as_unit("ms"),
        "big": pd.array([2**53 + 1, None, 7, 8], "Int64"),
        "small": pd.array([1, 2, 3, 4], "Int8"),
        "flag": pd.array([True, None, False, True], "boolean"),
    }
    pd.DataFrame(mixed).to_parquet(HERE / "durations.parquet", write_statistics=False)


def write_json(frame):
    frame.to_json(HERE / "orders.jsonl", orient="records", lines=True, date_format="iso")
    rows = pd.read_csv(HERE / "orders.csv", dtype={"zip": str}).to_dict("records")
    # Spark leaves nulls out.
    lines = [json.dumps({key: cell for key, cell in row.items() if not pd.isna(cell)}) for row in rows]
    (HERE / "orders-no-nulls.jsonl").write_text("\n".join(lines) + "\n")


def write_kept_workbook(frame):
    """As a person keeps it: titles, gaps, numbers as text, a totals row and a note, on a later sheet."""
    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.active.title = "Old"
    book.active.append(["hidden", "sheet"])
    book.active.sheet_state = "hidden"
    book.create_sheet("Cover").append(["The year's orders"])
    sheet = book.create_sheet("Orders")
    book.active = 1
    sheet.append(["Orders by shop"])
    sheet.merge_cells("A1:E1")
    sheet.append(["Exported", dt.date(2025, 1, 2)])
    sheet.append([])
    sheet.append([None, *frame.columns])
    for row, cells in enumerate(frame.astype(object).where(frame.notna(), None).values.tolist()):
        cells[2] = str(cells[2]) if row % 5 == 0 else cells[2]
        cells[6] = cells[6].date()
        sheet.append([None, *cells])
        sheet.cell(sheet.max_row, 4).number_format = '#,##0.00 "days";[Red]\\-0.00'
        sheet.cell(sheet.max_row, 8).number_format = "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy"
        if row % 10 == 9:
            sheet.append([])
    sheet.append([None, "Total", None, f"=SUM(D5:D{sheet.max_row})"])
    sheet.append([])
    sheet.append([None, "Source: the shops' own tills"])
    typed = book.create_sheet("Typed total")
    for cells in [["item", "cost"], ["pen", 1.5], ["ink", 2.25], ["Total", 3.75]]:
        typed.append(cells)
    formulas = book.create_sheet("Formulas")
    for cells in [["a", "b"], [1, "=A2*2"], [2, "=A3*2"]]:
        formulas.append(cells)
    book.save(HERE / "orders-kept.xlsx")


def write_calculated_workbook():
    book = xlsxwriter.Workbook(HERE / "calculated.xlsx")
    book.set_calc_mode("manual")
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["a", "triple", "clock", "early"])
    for row, number in enumerate([0.1, 1.1], 1):
        sheet.write(row, 0, number)
        sheet.write_formula(row, 1, f"=A{row + 1}*3", None, number * 3)
        sheet.write(row, 2, dt.time(9 * row, 30), book.add_format({"num_format": "h:mm"}))
        sheet.write(row, 3, dt.date(1900, 1 + row, 28), book.add_format({"num_format": 14}))
    book.close()


if __name__ == "__main__":
    table = orders()
    table.to_csv(HERE / "orders.csv", index=False)
    table.to_excel(HERE / "orders.xlsx", index=False, engine="openpyxl")
    write_parquet(table)
    write_types()
    write_pandas_types()
    write_json(table)
    write_kept_workbook(table)
    write_calculated_workbook()
