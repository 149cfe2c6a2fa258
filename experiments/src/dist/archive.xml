<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>${natives}${tensorflow.variant}</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${spark.jar}</source>
      <outputDirectory>spark</outputDirectory>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.version}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
    </dependencySet>
  </dependencySets>
  <componentDescriptors>
    <componentDescriptor>launcher-and-manual.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
