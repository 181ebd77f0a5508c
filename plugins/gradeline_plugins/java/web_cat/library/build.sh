# Compiles the library into out/. Gradeline's own JUnit is in /jars.
set -e
shopt -s globstar
javac -J-XX:TieredStopAtLevel=1 -nowarn -g -XDstringConcat=inline -cp /jars/junit.jar:/jars/hamcrest.jar \
  -d classes student/**/*.java
jar --create --no-compress --date 2000-01-01T00:00:00Z --file out/library.jar -C classes .
