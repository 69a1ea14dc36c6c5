"""Open workbooks in LibreOffice, edit them and save them. It runs under a Python that has the `uno` module."""

import json
import os
import subprocess
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.sheet.FillDirection import TO_BOTTOM


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.2)
        else:
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
    sys.exit("LibreOffice did not start")


def apply(book, action, name, row, column, value):
    block = book.NamedRanges.getByName(name).ReferredCells
    start = block.RangeAddress
    sheet, row = book.Sheets[start.Sheet], start.StartRow + row
    if action == "delete":
        sheet.Rows.removeByIndex(row, 1)
    elif action == "insert":
        sheet.Rows.insertByIndex(row, 1)
    elif action == "insert column":
        sheet.Columns.insertByIndex(start.StartColumn + column, 1)
    elif action == "fill down":
        block.fillAuto(TO_BOTTOM, 1)
    else:
        cell = sheet.getCellByPosition(start.StartColumn + column, row)
        (cell.setString if isinstance(value, str) else cell.setValue)(value)


program, profile = sys.argv[1:]
pipe = f"pipe,name=lofsheet{os.getpid()};urp;"
with subprocess.Popen([program, f"-env:UserInstallation={profile}", "--headless", f"--accept={pipe}"]):
    desktop = connect(pipe)
    try:
        for source, edits, target in json.load(sys.stdin):
            book = desktop.loadComponentFromURL(
                source, "_blank", 0, (PropertyValue(Name="Hidden", Value=True),)
            )
            for edit in edits:
                apply(book, *edit)
            book.storeToURL(target, (PropertyValue(Name="FilterName", Value="Calc MS Excel 2007 XML"),))
            book.close(True)
    finally:
        desktop.terminate()
