<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>${natives}-slim</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.version}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
      <excludes>
        <exclude>org.neboa:neboa-backend-tensorflow</exclude>
        <exclude>org.tensorflow:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
  <componentDescriptors>
    <componentDescriptor>launcher-and-manual.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
