package corpus

import (
	"slices"
	"strings"
	"unicode"

	"metatrain/internal/list"
)

// field is one thing that files say of a dialogue or a turn, under many names: as a JSON key or as
// a table's header.
type field struct {
	what  string     // as in its flag, such as --speaker-column
	ranks [][]string // Names, folded. A later rank counts only where no name is in an earlier one.
	keys  []string   // the same in one list
}

func newField(what string, ranks ...string) *field {
	return &field{what, list.Map(ranks, strings.Fields), strings.Fields(strings.Join(ranks, " "))}
}

// The fields of a turn.
var (
	dialogueField = newField("dialogue",
		"dialogueid dialogid conversationid convid dlgid 对话id 会话id 对话编号 会话编号",
		"dialogue dialog conversation conv 对话 会话",
		"chatid sessionid threadid ticketid callid chat session thread ticket",
		"convoid messagetreeid",
		"id 编号")
	speakerField = newField("speaker",
		"speaker role speakerrole 角色 说话人 发言人",
		"from sender author who participant actor party 发送者",
		"sendertype authortype", "sendername authorname speakername")
	textField = newField("text",
		"content utterance text message 内容 文本 消息 话语",
		"messagetext body value sentence line said",
		"parts msg")
	orderField = newField("order", "turn turnid turnindex turnidx turnnumber turnno uttidx utteranceidx 轮次")
	timeField  = newField("time", "timestamp timestampms createdat createtime sentat datetime ts created time 时间", "date 日期")
	// A parent's other children are alternatives, such as regenerated answers. A reply may only quote.
	parentField  = newField("parent", "parent parentid parentmessageid parentmessageuuid parentuuid")
	replyToField = newField("reply", "replyto replytoid inreplyto inreplytoid replytomessageid inreplytostatusid inreplytotweetid inresponseto inresponsetoid inresponsetotweetid")
	ownIDField   = newField("message", "messageid msgid tweetid commentid postid utteranceid uuid id")
	threadField  = newField("thread", "threadts threadid ticketid messagetreeid convoid")
	repliesField = newField("replies", "replies children")
	kindField    = newField("kind", "subtype event messagetype type")
	mediaField   = newField("media", "mediatype file files photo photos image images videos audiofiles gifs sticker attachment attachments share poll locationinformation callduration isunsent")
)

// The fields of a record, which holds a whole dialogue or one exchange.
var (
	turnsField = newField("turns",
		"turns messages conversations conversation dialogue dialog utterances",
		"original chat chatmessages transcript log events mapping thread dial 对话", "history chathistory data text content")
	historyField  = newField("history", "history chathistory conversationhistory context 历史")
	questionField = newField("question",
		"question questions q query prompt instruction questiontext userquery userquestion 问题 问 提问 标准问",
		"input inputs inputtext request patterns examples phrases trainingphrases", "context")
	inputField  = newField("input", "input context") // what an instruction is to be applied to
	answerField = newField("answer",
		"chosen chosenresponse responsechosen preferred preferredoutput preferredresponse",
		"answer answers a response responses completion output reply answertext responsetext outputtext 答案 回答 回复 答",
		"target targets targettext")
	labelField   = newField("answer", "intent intentname labeltext labelname 意图", "category tag class topic 类别 分类", "label 标签")
	verdictField = newField("verdict", "label ktotag") // false marks a reply to learn to avoid
	currentField = newField("current", "currentnode currentid currentleafmessageuuid")
	domainField  = newField("domain", "domain 领域")
	taskField    = newField("task", "task 任务", "taskid")
)

// Keys that mean something in JSON alone, folded, the likeliest first.
var (
	groupKeys   = []string{"dialogueid", "dialogid", "conversationid", "convid", "chatid", "sessionid"}
	idKeys      = append([]string{"id"}, groupKeys...)
	wrapperKeys = []string{"dialogues", "dialogs", "conversations", "messages", "turns", "utterances", "data"}
	// Unlike "id", these say that records belong together.
	joiningKeys = slices.Concat(dialogueField.ranks[:len(dialogueField.ranks)-1]...)
	// ShareGPT's "value" is the text even beside a "text".
	textKeys = append([]string{"content", "utterance", "value"}, textField.keys...)
	// These name the speaker only where their value is a known role.
	roleKeys = []string{"type", "id", "name", "user", "username", "agent", "source"}
)

func (f *field) has(folded string) bool { return slices.Contains(f.keys, folded) }

// leads reports whether a name is of the field's first rank.
func (f *field) leads(folded string) bool { return slices.Contains(f.ranks[0], folded) }

// promises reports whether a name is of the field's first two ranks, which can mean little else.
func (f *field) promises(folded string) bool {
	return f.leads(folded) || slices.Contains(f.ranks[1], folded)
}

// keys puts the key that a flag gives the field before the usual ones.
func (p *parser) keys(f *field, usual []string) []string {
	if chosen := p.options.columns[f]; chosen != "" {
		return append([]string{fold(chosen)}, usual...)
	}
	return usual
}

// ranks returns the field's names: the one that a flag chose, or else the usual ones.
func (p *parser) ranks(f *field) [][]string {
	if chosen := p.keys(f, nil); chosen != nil {
		return [][]string{chosen}
	}
	return f.ranks
}

// candidates returns the members of o that may be the field, of the best rank.
func (p *parser) candidates(o object, f *field, fits func(value) bool) object {
	for _, names := range p.ranks(f) {
		if found := o.filter(func(m value) bool { return slices.Contains(names, m.folded) && fits(m) }); found != nil {
			return found
		}
	}
	return nil
}

// fold reduces a header, a key or a role to what tells it apart: "Dialogue ID " is "dialogueid".
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '\ufeff' || r == '\u200b' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(narrow(r))
	}, name)
}

// narrow turns the full-width letters and digits of Chinese keyboards into ASCII.
func narrow(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// plainID undoes what keyboards do to an id, and data frames to those of a column that has gaps.
func plainID(id string) string {
	id = strings.Map(narrow, id)
	if whole, ok := strings.CutSuffix(id, ".0"); ok && whole != "" && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return id
}
