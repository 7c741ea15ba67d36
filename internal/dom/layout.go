package dom

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"

	"github.com/copse-debug/copse-debug/cdpclient"
)

// A placement is what the DOM snapshot knows of a node.
type placement struct {
	// index counts the document's nodes in order, with shadow trees in their places.
	index                                        int
	box                                          Box
	clickable, isCanvas, isField, isEditableRoot bool
	inputType, autocomplete                      string
}

type frameLayout map[cdp.BackendNodeID]placement

// layoutOf has the nodes of one frame that take up room. axes are the frame's points 0,0 and 1,1 in the tab.
func layoutOf(snapshot domsnapshot.CaptureSnapshotResult, frameID string, ratio float64, axes []cdpclient.Point) frameLayout {
	text := func(index int64) string {
		if index < 0 || int(index) >= len(snapshot.Strings) {
			return ""
		}
		return snapshot.Strings[index]
	}
	layout := frameLayout{}
	scaleX, scaleY := (axes[1].X-axes[0].X)/ratio, (axes[1].Y-axes[0].Y)/ratio
	for _, document := range snapshot.Documents {
		if text(int64(document.FrameID)) != frameID {
			continue
		}
		nodes, clickable := document.Nodes, map[int64]bool{}
		if nodes.IsClickable != nil {
			for _, index := range nodes.IsClickable.Index {
				clickable[index] = true
			}
		}
		for i, index := range document.Layout.NodeIndex {
			bounds, tag := document.Layout.Bounds[i], text(int64(nodes.NodeName[index]))
			if _, known := layout[nodes.BackendNodeID[index]]; known || len(bounds) != 4 || bounds[2] == 0 && bounds[3] == 0 {
				continue
			}
			round := func(length float64) int { return int(math.Round(length)) }
			placed := placement{
				index: int(index),
				box: Box{
					round(axes[0].X + (bounds[0]-document.ScrollOffsetX)*scaleX), round(axes[0].Y + (bounds[1]-document.ScrollOffsetY)*scaleY),
					round(bounds[2] * scaleX), round(bounds[3] * scaleY),
				},
				clickable: clickable[index] && !strings.Contains(" HTML BODY LABEL #document #text ", " "+tag+" "),
				isCanvas:  tag == "CANVAS", isField: tag == "INPUT" || tag == "TEXTAREA",
			}
			for attributes := nodes.Attributes[index]; len(attributes) >= 2; attributes = attributes[2:] {
				switch value := text(attributes[1]); text(attributes[0]) {
				case "type":
					placed.inputType = strings.ToLower(value)
				case "autocomplete":
					placed.autocomplete = value
				case "contenteditable":
					placed.isEditableRoot = value != "false"
				}
			}
			layout[nodes.BackendNodeID[index]] = placed
		}
	}
	return layout
}

// indexOf is placement.index for any node, even one that takes up no room. It is -1 for one that is not in the snapshot.
func indexOf(snapshot domsnapshot.CaptureSnapshotResult, node cdp.BackendNodeID) int {
	for _, document := range snapshot.Documents {
		if index := slices.Index(document.Nodes.BackendNodeID, node); index >= 0 {
			return index
		}
	}
	return -1
}

type purposeRule struct {
	purpose string
	// forFields rules are for what takes text, and the others for what is clicked.
	forFields bool
	name      *regexp.Regexp
}

var purposeRules = sync.OnceValue(func() []purposeRule {
	rule := func(purpose string, forFields bool, words string) purposeRule {
		return purposeRule{purpose, forFields, regexp.MustCompile(words)}
	}
	return []purposeRule{
		rule("username", true, `user ?name|\buser\b|e-?mail|login|account|用户名|账号|帳號|ユーザー|아이디`),
		rule("search", true, `search|搜索|検索|검색`),
		rule("logout", false, `^(log|sign) ?out|退出|登出|ログアウト`),
		rule("signup", false, `^sign ?up|^register|^create account|注册|註冊|新規登録`),
		rule("login", false, `^(log|sign) ?in|登录|登入|ログイン|로그인`),
		rule("consent", false, `^(accept|agree|i agree|allow|got it)|同意|接受|동의`),
		rule("dismiss", false, `^(close|dismiss|cancel|reject|decline|no thanks|×|✕|x$)|关闭|關閉|閉じる|닫기`),
		rule("play", false, `^(play|start|launch)\b|开始|開始|进入游戏|プレイ|시작`),
	}
})

// purposeOf is a guess from an element's type and name.
func purposeOf(item Item, placed placement) string {
	switch {
	case placed.isCanvas:
		return "game: if it is one, scan lists its buttons"
	case placed.inputType == "password":
		return "password"
	case placed.autocomplete == "username" || placed.inputType == "email":
		return "username"
	case item.Role == "searchbox":
		return "search"
	}
	name := strings.ToLower(item.Name)
	for _, rule := range purposeRules() {
		if rule.forFields == (item.Role == "textbox") && rule.name.MatchString(name) {
			return rule.purpose
		}
	}
	if placed.inputType == "submit" {
		return "submit"
	}
	return ""
}
