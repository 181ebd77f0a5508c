<?xml version="1.0" encoding="UTF-8"?>
<ruleset name="First course" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>Likely mistakes, each of which can be seen in one file alone.</description>
  <rule ref="category/java/bestpractices.xml/UnusedLocalVariable"
        message="The variable {0} is never used. Use it or delete it."/>
  <rule ref="category/java/bestpractices.xml/UnusedPrivateField"
        message="The field {0} is never used. Use it or delete it."/>
  <rule ref="category/java/errorprone.xml/UseEqualsToCompareStrings"
        message="Compare strings with equals. With == or !=, equal strings can count as different."/>
  <rule ref="category/java/errorprone.xml/IdempotentOperations"
        message="This assigns a variable to itself. To set a field, write this.name = name."/>
  <rule ref="category/java/errorprone.xml/OverrideBothEqualsAndHashcode"
        message="A class that has one of equals and hashCode needs the other too."/>
  <rule ref="category/java/errorprone.xml/EmptyCatchBlock"
        message="This catch hides an error. Handle it, or say in a comment why nothing needs doing.">
    <properties>
      <property name="allowCommentedBlocks" value="true"/>
    </properties>
  </rule>
</ruleset>
