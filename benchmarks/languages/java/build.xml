<?xml version="1.0" encoding="UTF-8"?>
<!-- Grades one submission with the tools, and in the order, of Web-CAT's Java plugin. -->
<project name="baseline" default="grade">
  <property name="classes" location="${folder}/classes"/>
  <property name="reference.classes" location="${folder}/reference-classes"/>
  <property name="work" location="${folder}/submission"/>

  <taskdef name="agent" classname="org.jacoco.ant.AgentTask" classpath="${jacoco.jars}"/>
  <taskdef name="report" classname="org.jacoco.ant.ReportTask" classpath="${jacoco.jars}"/>
  <taskdef name="checkstyle" classname="com.puppycrawl.tools.checkstyle.ant.CheckstyleAntTask"
           classpath="${checkstyle.jars}"/>

  <presetdef name="compile">
    <javac includeantruntime="false" debug="true" encoding="UTF-8" sourcepath="">
      <compilerarg value="-proc:none"/>
    </javac>
  </presetdef>

  <!-- All test classes of a folder run in one forked JVM. -->
  <macrodef name="run-tests">
    <attribute name="classes"/>
    <attribute name="reports"/>
    <element name="options" implicit="true" optional="true"/>
    <sequential>
      <mkdir dir="@{reports}"/>
      <junitlauncher>
        <classpath path="@{classes}:${classes}:${junit.jars}"/>
        <testclasses outputdir="@{reports}">
          <fileset dir="@{classes}" includes="**/*Test.class"/>
          <listener type="legacy-xml" useLegacyReportingName="false"/>
          <fork dir="${work}" includeJUnitPlatformLibraries="false">
            <jvmarg value="-ea"/>
            <options/>
          </fork>
        </testclasses>
      </junitlauncher>
    </sequential>
  </macrodef>

  <target name="grade" depends="compile, student-tests, coverage, reference-tests, style"/>

  <target name="compile">
    <mkdir dir="${classes}"/>
    <compile srcdir="${sources}" destdir="${classes}" classpath="${junit.jars}"/>
    <copy todir="${work}">
      <fileset dir="${assignment}/data" erroronmissingdir="false"/>
    </copy>
  </target>

  <target name="student-tests">
    <!-- Instrumenting JUnit itself would only cost time. -->
    <agent property="agent" destfile="${folder}/jacoco.exec" excludes="org.*:com.*:sun.*:jdk.*"/>
    <run-tests classes="${classes}" reports="${folder}/student-reports">
      <jvmarg value="${agent}"/>
    </run-tests>
  </target>

  <target name="coverage">
    <report>
      <executiondata>
        <file file="${folder}/jacoco.exec"/>
      </executiondata>
      <structure name="submission">
        <classfiles>
          <fileset dir="${classes}" excludes="**/*Test.class, **/*Test$$*.class"/>
        </classfiles>
      </structure>
      <xml destfile="${folder}/coverage.xml"/>
    </report>
  </target>

  <target name="reference-tests">
    <mkdir dir="${reference.classes}"/>
    <compile srcdir="${assignment}/reference" destdir="${reference.classes}"
             classpath="${classes}:${junit.jars}"/>
    <run-tests classes="${reference.classes}" reports="${folder}/reference-reports"/>
  </target>

  <target name="style">
    <checkstyle config="${checkstyle.rules}" failOnViolation="false">
      <fileset dir="${work}" includes="**/*.java"/>
      <formatter type="xml" tofile="${folder}/checkstyle.xml"/>
    </checkstyle>
  </target>
</project>
