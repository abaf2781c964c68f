<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cdpmux</groupId>
    <artifactId>cdpmux-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dist</artifactId>
  <packaging>pom</packaging>
  <description>The archives that users unpack.</description>

  <dependencies>
    <dependency>
      <groupId>io.cdpmux</groupId>
      <artifactId>cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>cdpmux-${project.version}</finalName>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>completion</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <commandlineArgs>-XX:TieredStopAtLevel=1 -jar ../cli/target/cdpmux.jar completion</commandlineArgs>
              <outputFile>${project.build.directory}/cdpmux.bash</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <configuration>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
          <recompressZippedFiles>false</recompressZippedFiles>
          <overrideUid>0</overrideUid>
          <overrideGid>0</overrideGid>
          <overrideUserName>root</overrideUserName>
          <overrideGroupName>root</overrideGroupName>
          <formats>
            <format>tar.gz</format>
            <format>zip</format>
          </formats>
        </configuration>
        <executions>
          <execution>
            <id>plain</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <appendAssemblyId>false</appendAssemblyId>
              <descriptors>src/assembly/plain.xml</descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds cdpmux-VERSION-jlink, with a runtime cut from the JDK that runs Maven, so for this platform alone. -->
    <profile>
      <id>jlink</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-clean-plugin</artifactId>
            <version>3.5.0</version>
            <executions>
              <!-- jlink refuses a folder that exists. -->
              <execution>
                <id>remove-runtime</id>
                <phase>initialize</phase>
                <goals>
                  <goal>clean</goal>
                </goals>
                <configuration>
                  <force>true</force>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>runtime</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/jlink</executable>
                  <!-- Jackson refers to java.xml, and junixsocket's peer credentials to java.rmi. -->
                  <commandlineArgs>
                    --add-modules java.logging,java.naming,java.net.http,java.rmi,java.xml
                    --add-modules jdk.crypto.ec,jdk.management,jdk.net,jdk.unsupported
                    --no-header-files --no-man-pages --output target/runtime
                  </commandlineArgs>
                </configuration>
              </execution>
              <execution>
                <id>class-archive</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${project.build.directory}/runtime/bin/java</executable>
                  <commandlineArgs>-Xshare:dump -Xlog:disable</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <id>jlink</id>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>src/assembly/jlink.xml</descriptors>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
