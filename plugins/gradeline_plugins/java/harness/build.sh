# Compiles the harness into out/. The sandbox has bash and coreutils, and the jars in /jars.
set -e
mkdir -p classes/runner/META-INF/services
echo gradeline.runner.Gate >classes/runner/META-INF/services/org.junit.jupiter.api.extension.Extension
for part in api runner programs tools sample; do
  javac -nowarn -g -XDstringConcat=inline -cp '/jars/*:out/*' -d "classes/$part" "$part"/*.java
  jar --create --file "out/$part.jar" -C "classes/$part" .
done
cp ./*.json ./*.xml out/
requests=$(<compiler.json)
printf '%s\n' "${requests//SAMPLE_CLASS/$(base64 -w0 classes/sample/Jar.class)}" >out/compiler.json
# A wildcard lists jars in no fixed order, and an AOT cache needs the same order every time.
(IFS=:; jars=(/jars/*.jar); echo "-cp /mnt/harness/tools.jar:/mnt/harness/programs.jar:${jars[*]}") >out/tools.args
