const JUNIT = ["org.junit.jupiter", "junit-jupiter", "5.10.2"];

const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

export const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies>
    <dependency><groupId>${JUNIT[0]}</groupId><artifactId>${JUNIT[1]}</artifactId><version>${JUNIT[2]}</version><scope>test</scope></dependency>
  </dependencies>
  <build><plugins>${plugin("compiler", "3.13.0")}${plugin("surefire", "3.2.5")}</plugins></build>
</project>
`;

export const GRADLE_BUILD = {
  "settings.gradle": 'rootProject.name = "shop"\n',
  "build.gradle": `plugins { id "java" }
repositories { mavenCentral() }
dependencies {
  testImplementation "${JUNIT.join(":")}"
  testRuntimeOnly "org.junit.platform:junit-platform-launcher"
}
test { useJUnitPlatform() }
`,
};
