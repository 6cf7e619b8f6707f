@echo off
rem Runs a Java program as several ranks. See mpjrun --help.
setlocal
set "MPJ_LIB=%~dp0..\lib"
set "MPJ_JAVA=java"
if defined JAVA_HOME set "MPJ_JAVA=%JAVA_HOME%\bin\java"
"%MPJ_JAVA%" -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr ^
    "-Dorg.mpj.api.mpijava=%MPJ_LIB%\api\mpj-compat-mpijava.jar" "-Dorg.mpj.api.openmpi=%MPJ_LIB%\api\mpj-compat-openmpi.jar" ^
    -cp "%MPJ_LIB%\*;%MPJ_LIB%\java22\*" org.mpj.runtime.Mpjrun %*
exit /b %ERRORLEVEL%
