<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Other programs use .ron too, so a level is known by its contents alone. -->
  <mime-type type="application/x-voxwing-level">
    <comment>Voxwing level</comment>
    <sub-class-of type="text/plain"/>
    <icon name="voxwing"/>
    <magic priority="60">
      <match type="string" offset="0:2048" value="Level(\n    version: "/>
      <match type="string" offset="0:2048" value="Level(\r\n    version: "/>
    </magic>
  </mime-type>
  <mime-type type="application/x-voxwing-svo">
    <comment>Voxwing baked navigation</comment>
    <icon name="voxwing"/>
    <glob pattern="*.svo"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89SVO\r\n\x1a\n"/>
    </magic>
  </mime-type>
</mime-info>
