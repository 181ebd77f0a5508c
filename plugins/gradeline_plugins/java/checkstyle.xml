<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Rules for a first course. They take no side on indentation or on where braces go. -->
<module name="Checker">
  <module name="SuppressionSingleFilter">
    <property name="files" value="(Tests?|TestCase|/Test[A-Z]\w*)\.java$|/tests?/"/>
    <property name="checks" value="LineLength|MethodName|MissingJavadocType|OneStatementPerLine|MethodLength"/>
  </module>
  <module name="LineLength">
    <property name="max" value="120"/>
    <message key="maxLineLen" value="This line has {1} characters. Break it into lines of at most {0}."/>
  </module>
  <module name="TreeWalker">
    <module name="TypeName">
      <message key="name.invalidPattern" value="Start the name of the class {0} with a capital letter, and use no underscores, as in BankAccount."/>
    </module>
    <module name="MethodName">
      <message key="name.invalidPattern" value="Start the name of the method {0} with a small letter, and use no underscores, as in addCoins."/>
    </module>
    <module name="MemberName">
      <message key="name.invalidPattern" value="Start the name of the field {0} with a small letter, and use no underscores, as in totalCost."/>
    </module>
    <module name="ParameterName">
      <message key="name.invalidPattern" value="Start the name of the parameter {0} with a small letter, and use no underscores, as in totalCost."/>
    </module>
    <module name="LocalVariableName">
      <message key="name.invalidPattern" value="Start the name of the variable {0} with a small letter, and use no underscores, as in totalCost."/>
    </module>
    <module name="ConstantName">
      <message key="name.invalidPattern" value="Write the name of the constant {0} in capitals, as in MAX_SIZE."/>
    </module>
    <module name="MissingJavadocType">
      <message key="javadoc.missing" value="Put a /** Javadoc comment */ above this class, to say what it is for."/>
    </module>
    <module name="NeedBraces">
      <message key="needBraces" value="Put braces around the body of this {0}, even though it is one statement."/>
    </module>
    <module name="OneStatementPerLine">
      <message key="multiple.statements.line" value="Put each statement on a line of its own."/>
    </module>
    <module name="EmptyStatement">
      <message key="empty.statement" value="This semicolon is a statement that does nothing. After an if or a loop, it becomes the whole body."/>
    </module>
    <module name="UnusedImports">
      <message key="import.unused" value="The import of {0} is not used. Delete it."/>
    </module>
    <module name="SimplifyBooleanExpression">
      <message key="simplify.expression" value="There is no need to compare with true or false. Write done, or !done."/>
    </module>
    <module name="SimplifyBooleanReturn">
      <message key="simplify.boolReturn" value="Return the condition itself, instead of true in one branch and false in the other."/>
    </module>
    <module name="MethodLength">
      <property name="max" value="60"/>
      <property name="countEmpty" value="false"/>
      <message key="maxLen.method" value="The method {2} has {0} lines of code. Split it into methods of at most {1}."/>
    </module>
  </module>
</module>
