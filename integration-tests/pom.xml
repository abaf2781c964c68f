<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cdpmux</groupId>
    <artifactId>cdpmux-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>integration-tests</artifactId>
  <description>The packaged daemon with real Chromium and real clients.</description>

  <properties>
    <cdpmux.launcher>${project.basedir}/../bin/cdpmux</cdpmux.launcher>
    <cdpmux.excludedGroups>clients</cdpmux.excludedGroups>
    <skipITs>${skipTests}</skipITs>
    <skipTests>false</skipTests>
  </properties>

  <dependencies>
    <!-- Only orders the build: the tests meet the daemon as a process. -->
    <dependency>
      <groupId>io.cdpmux</groupId>
      <artifactId>cli</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For ProtocolCoverageIT alone, which reads the method table. -->
    <dependency>
      <groupId>io.cdpmux</groupId>
      <artifactId>proxy-core</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- The JDK has no unix datagrams, which SystemdIT must receive. -->
    <dependency>
      <groupId>com.kohlschutter.junixsocket</groupId>
      <artifactId>junixsocket-core</artifactId>
      <version>2.11.1</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>install-node-clients</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>npm</executable>
              <commandlineArgs>ci --prefer-offline --ignore-scripts --loglevel=error</commandlineArgs>
              <skip>${skipITs}</skip>
            </configuration>
          </execution>
          <execution>
            <id>check-javascript-types</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>npm</executable>
              <commandlineArgs>run --silent types</commandlineArgs>
              <skip>${skipITs}</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-Xmx1500m -XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <excludedGroups>${cdpmux.excludedGroups}</excludedGroups>
          <systemPropertyVariables>
            <cdpmux.launcher>${cdpmux.launcher}</cdpmux.launcher>
            <junit.jupiter.execution.timeout.default>3m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The clients that need Node 24 or chromedriver. -->
    <profile>
      <id>clients</id>
      <properties>
        <cdpmux.excludedGroups/>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>install-node-24-clients</id>
                <phase>pre-integration-test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>npm</executable>
                  <commandlineArgs>ci --engine-strict --prefer-offline --ignore-scripts --loglevel=error</commandlineArgs>
                  <workingDirectory>src/test/node/clients</workingDirectory>
                  <skip>${skipITs}</skip>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>wine</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <id>wine</id>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
                <configuration>
                  <includes>
                    <include>**/*Wine.java</include>
                  </includes>
                  <summaryFile>${project.build.directory}/failsafe-reports/wine-summary.xml</summaryFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
