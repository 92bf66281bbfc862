<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sewall">
    <comment>Sewall session</comment>
    <icon name="app.sewall.workbench"/>
    <glob pattern="*.sewall"/>
  </mime-type>
</mime-info>
