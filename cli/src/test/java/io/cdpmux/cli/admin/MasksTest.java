package io.cdpmux.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Network.getCookies        | {"cookies":[{"name":"a","value":"hunter2"}],"n":"x"}      | {"cookies":"***","n":"***"}
            Network.setCookie         | {"name":"a","value":"hunter2"}                            | {"name":"***","value":"***"}
            Network.responseReceived  | {"headers":{"SET-COOKIE":"hunter2","Date":"x"}}           | {"headers":{"SET-COOKIE":"***","Date":"x"}}
            Fetch.continueRequest     | {"headers":[{"name":"Authorization","value":"hunter2"}]}  | {"headers":[{"name":"Authorization","value":"***"}]}
            Fetch.continueWithAuth    | {"authChallengeResponse":{"password":"hunter2"}}          | {"authChallengeResponse":"***"}
            Network.requestWillBeSent | {"postData":"hunter2","hasPostData":true}                 | {"postData":"***","hasPostData":true}
            Page.navigate             | {"url":"https://u:hunter2@a.test/p?k=hunter2&l=2#t=3"}    | {"url":"https://***@a.test/p?k=***&l=***#t=***"}
            Page.navigate             | {"url":"https://u@b.test:hunter2@a.test/@u"}              | {"url":"https://***@a.test/@u"}
            Page.handleJavaScriptDialog | {"accept":true,"promptText":"hunter2"}                  | {"accept":true,"promptText":"***"}
            Page.javascriptDialogClosed | {"result":true,"userInput":"hunter2"}                   | {"result":true,"userInput":"***"}
            Input.dispatchKeyEvent    | {"text":"h","windowsVirtualKeyCode":72,"modifiers":0}     | {"text":"***","windowsVirtualKeyCode":"***","modifiers":0}
            Target.attachedToTarget   | {"sessionId":"AB"}                                        | {"sessionId":"AB"}
            Runtime.callFunctionOn    | {"arguments":[{"value":"hunter2"}],"objectId":"1"}        | {"arguments":[{"value":"***"}],"objectId":"1"}
            Runtime.evaluate           | {"expression":"6 * 7"}                                    | {"expression":"6 * 7"}
            """)
    void secretsGoAndTheRestStays(String method, String params, String masked) {
        assertThat(Masks.payload(method, "{\"params\":" + params + "}")).hasToString(masked);
        assertThat(Masks.payload(method, "{\"result\":" + params + "}")).hasToString(masked);
    }
}
